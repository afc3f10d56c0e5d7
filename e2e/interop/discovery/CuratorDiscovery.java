package org.springframework.cloud.zookeeper.discovery;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.x.discovery.ServiceDiscoveryBuilder;
import org.apache.curator.x.discovery.ServiceInstance;

/** Runs one call of Curator's service discovery for each line of its input, and prints the line with the result. */
public class CuratorDiscovery {
  public static void main(String[] args) throws Exception {
    var client = CuratorFrameworkFactory.newClient(args[0], new RetryOneTime(100));
    client.start();
    var discovery = ServiceDiscoveryBuilder.builder(Object.class).client(client).basePath("/services").build();
    discovery.start();
    var provider = discovery.serviceProviderBuilder().serviceName("orders").build();
    provider.start();

    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      Object result = "done";
      switch (words[1]) {
        case "register" -> discovery.registerService(
            ServiceInstance.builder().name("orders").id(words[2]).address("10.0.0.7").port(9090).build());
        case "provided" -> result = provider.getAllInstances().stream().map(one -> one.getId()).sorted().toList();
        case "describe" -> {
          var instance = discovery.queryForInstance("orders", words[2]);
          result = instance.buildUriSpec() + " " + ((ZookeeperInstance) instance.getPayload()).metadata;
        }
        case "plain" -> {
          var plain = ServiceDiscoveryBuilder.builder(Void.class).client(client).basePath("/services").build();
          result = plain.queryForInstances(words[2]).stream().map(one -> one.buildUriSpec()).toList();
        }
        default -> throw new IllegalArgumentException(line);
      }
      System.out.println(line + " = " + result);
    }
  }
}

/** Has the name and the fields of Spring Cloud's payload, since Curator loads the class that a payload names. */
class ZookeeperInstance {
  public String id;
  public String name;
  public Map<String, String> metadata;
}
