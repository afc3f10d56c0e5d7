import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.TreeSet;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryForever;
import org.apache.curator.x.discovery.ServiceDiscoveryBuilder;
import org.apache.curator.x.discovery.ServiceInstance;

/**
 * Stock Curator with its default settings, for the service "orders". It registers an instance for each id that it is
 * given, and answers each line of input with the instances that a ServiceProvider hands out.
 */
public class CuratorProvider {
  public static void main(String[] args) throws Exception {
    var client = CuratorFrameworkFactory.newClient(args[0], new RetryForever(100));
    client.start();
    var discovery = ServiceDiscoveryBuilder.builder(Void.class).client(client).basePath("/services").build();
    discovery.start();
    for (int at = 1; at < args.length; at++) {
      discovery.registerService(
          ServiceInstance.<Void>builder().name("orders").id(args[at]).address("127.0.0.1").port(8080).build());
    }
    var provider = discovery.serviceProviderBuilder().serviceName("orders").build();
    provider.start();
    System.out.println("ready");

    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      var ids = new TreeSet<String>();
      for (int pick = 0; pick < 20; pick++) {
        var instance = provider.getInstance();
        if (instance != null) ids.add(instance.getId());
      }
      System.out.println(line + " = " + String.join(",", ids));
    }
    System.exit(0);
  }
}
