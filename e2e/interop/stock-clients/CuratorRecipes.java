import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.apache.curator.framework.*;
import org.apache.curator.framework.recipes.atomic.*;
import org.apache.curator.framework.recipes.barriers.*;
import org.apache.curator.framework.recipes.cache.*;
import org.apache.curator.framework.recipes.leader.*;
import org.apache.curator.framework.recipes.locks.*;
import org.apache.curator.framework.recipes.nodes.*;
import org.apache.curator.framework.recipes.queue.*;
import org.apache.curator.framework.recipes.shared.*;
import org.apache.curator.framework.state.*;
import org.apache.curator.retry.RetryForever;
import org.apache.curator.x.discovery.*;

/** Starts each recipe on two clients, and finishes it when a line of input says that the failover is over. */
public class CuratorRecipes {
  interface Step {
    void run() throws Exception;
  }

  static final ExecutorService threads = Executors.newCachedThreadPool();
  static final Set<ConnectionState> states = ConcurrentHashMap.newKeySet();
  static CuratorFramework one, two;

  public static void main(String[] args) {
    try {
      one = connect(args[0]);
      two = connect(args[0]);
      var started = new LinkedHashMap<String, Step>();
      started.put("mutex", mutex());
      started.put("contended mutex", contendedMutex());
      started.put("read-write lock", readWriteLock());
      started.put("semaphore", semaphore());
      started.put("leader latch", leaderLatch());
      started.put("barrier", barrier());
      started.put("double barrier", doubleBarrier());
      started.put("counters", counters());
      started.put("queue", queue());
      started.put("cache", cache());
      started.put("group", group());
      started.put("TTL node", ttlNode());
      started.put("discovery", discovery());
      System.out.println("started");
      System.in.read();
      for (var recipe : started.entrySet()) {
        recipe.getValue().run();
        System.out.println("passed " + recipe.getKey());
      }
      System.out.println("servers " + one.getZookeeperClient().getCurrentConnectionString());
      System.out.println("states " + new TreeSet<>(states));
      System.exit(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }

  static CuratorFramework connect(String servers) throws Exception {
    var client = CuratorFrameworkFactory.newClient(servers, 40_000, 30_000, new RetryForever(100));
    client.getConnectionStateListenable().addListener((ignored, state) -> states.add(state));
    client.start();
    client.blockUntilConnected();
    return client;
  }

  static void check(boolean holds) {
    if (!holds) throw new AssertionError();
  }

  static void until(Callable<Boolean> condition) throws Exception {
    for (long deadline = System.nanoTime() + SECONDS.toNanos(30); !condition.call(); Thread.sleep(10)) {
      check(System.nanoTime() < deadline);
    }
  }

  static Future<?> inBackground(Step step) {
    return threads.submit(() -> {
      step.run();
      return null;
    });
  }

  static Step mutex() throws Exception {
    var held = new InterProcessMutex(one, "/curator/mutex");
    held.acquire();
    var waiter = inBackground(() -> new InterProcessMutex(two, "/curator/mutex").acquire());
    until(() -> held.getParticipantNodes().size() == 2);
    return () -> {
      check(!waiter.isDone());
      held.release();
      waiter.get(30, SECONDS);
    };
  }

  static Step contendedMutex() {
    var holders = new AtomicInteger();
    var turns = new AtomicInteger();
    var lastTurn = new AtomicInteger(Integer.MAX_VALUE);
    var workers = new ArrayList<Future<?>>();
    for (var client : List.of(one, two)) {
      var lock = new InterProcessMutex(client, "/curator/contended");
      workers.add(inBackground(() -> {
        while (turns.incrementAndGet() < lastTurn.get()) {
          lock.acquire();
          check(holders.incrementAndGet() == 1);
          client.setData().forPath("/curator/contended");
          holders.decrementAndGet();
          lock.release();
        }
      }));
    }
    return () -> {
      lastTurn.set(turns.get() + 20);
      for (var worker : workers) worker.get(30, SECONDS);
    };
  }

  static Step readWriteLock() throws Exception {
    var first = new InterProcessReadWriteLock(one, "/curator/rw");
    var second = new InterProcessReadWriteLock(two, "/curator/rw");
    first.readLock().acquire();
    second.readLock().acquire();
    return () -> {
      second.readLock().release();
      check(!second.writeLock().acquire(1, MILLISECONDS));
      first.readLock().release();
      check(second.writeLock().acquire(30, SECONDS));
    };
  }

  static Step semaphore() throws Exception {
    var leases = new InterProcessSemaphoreV2(one, "/curator/semaphore", 2).acquire(2);
    var other = new InterProcessSemaphoreV2(two, "/curator/semaphore", 2);
    return () -> {
      check(other.acquire(100, MILLISECONDS) == null);
      leases.iterator().next().close();
      check(other.acquire(30, SECONDS) != null);
    };
  }

  static Step leaderLatch() throws Exception {
    var latches = List.of(new LeaderLatch(one, "/curator/latch", "one"), new LeaderLatch(two, "/curator/latch", "two"));
    for (var latch : latches) latch.start();
    Callable<Boolean> oneLeads = () -> latches.get(0).hasLeadership() != latches.get(1).hasLeadership();
    until(oneLeads);
    return () -> {
      until(oneLeads);
      int leader = latches.get(0).hasLeadership() ? 0 : 1;
      latches.get(leader).close();
      check(latches.get(1 - leader).await(30, SECONDS));
    };
  }

  static Step barrier() throws Exception {
    var barrier = new DistributedBarrier(one, "/curator/barrier");
    barrier.setBarrier();
    var waiter = inBackground(() -> {
      var seen = new DistributedBarrier(two, "/curator/barrier");
      until(() -> two.checkExists().forPath("/curator/barrier") != null);
      seen.waitOnBarrier();
    });
    return () -> {
      check(!waiter.isDone());
      barrier.removeBarrier();
      waiter.get(30, SECONDS);
    };
  }

  static Step doubleBarrier() throws Exception {
    var first = new DistributedDoubleBarrier(one, "/curator/double", 2);
    var second = new DistributedDoubleBarrier(two, "/curator/double", 2);
    var entering = inBackground(first::enter);
    check(second.enter(30, SECONDS));
    entering.get(30, SECONDS);
    return () -> {
      var leaving = inBackground(first::leave);
      check(second.leave(30, SECONDS));
      leaving.get(30, SECONDS);
    };
  }

  static Step counters() throws Exception {
    var written = new SharedCount(one, "/curator/count", 0);
    var watched = new SharedCount(two, "/curator/count", 0);
    written.start();
    watched.start();
    var retry = new RetryForever(10);
    new DistributedAtomicLong(one, "/curator/long", retry).add(40L);
    return () -> {
      written.setCount(7);
      until(() -> watched.getCount() == 7);
      check(new DistributedAtomicLong(two, "/curator/long", retry).add(2L).postValue() == 42);
    };
  }

  static Step queue() throws Exception {
    var producer = new SimpleDistributedQueue(one, "/curator/queue");
    var consumer = new SimpleDistributedQueue(two, "/curator/queue");
    producer.offer("before".getBytes());
    return () -> {
      producer.offer("after".getBytes());
      for (var item : List.of("before", "after")) check(item.equals(new String(consumer.poll(30, SECONDS))));
    };
  }

  static Step cache() throws Exception {
    one.create().creatingParentsIfNeeded().forPath("/curator/cache/old");
    var cache = CuratorCache.build(two, "/curator/cache");
    cache.start();
    until(() -> cache.get("/curator/cache/old").isPresent());
    return () -> {
      var op = one.transactionOp();
      one.transaction().forOperations(op.delete().forPath("/curator/cache/old"), op.create().forPath("/curator/cache/new"));
      until(() -> cache.get("/curator/cache/new").isPresent() && cache.get("/curator/cache/old").isEmpty());
    };
  }

  static Step group() throws Exception {
    var first = new GroupMember(one, "/curator/group", "one");
    var second = new GroupMember(two, "/curator/group", "two");
    first.start();
    second.start();
    until(() -> second.getCurrentMembers().size() == 2);
    return () -> {
      check(second.getCurrentMembers().containsKey("one"));
      first.close();
      until(() -> second.getCurrentMembers().keySet().equals(Set.of("two")));
    };
  }

  static Step ttlNode() throws Exception {
    one.create().withTtl(600_000).withMode(org.apache.zookeeper.CreateMode.PERSISTENT_WITH_TTL).forPath("/curator/ttl");
    return () -> {
      two.create().withTtl(1).withMode(org.apache.zookeeper.CreateMode.PERSISTENT_WITH_TTL).forPath("/curator/brief");
      until(() -> two.checkExists().forPath("/curator/brief") == null);
      check(two.checkExists().forPath("/curator/ttl") != null);
    };
  }

  static Step discovery() throws Exception {
    var registry = ServiceDiscoveryBuilder.builder(Void.class).client(one).basePath("/services").build();
    var lookup = ServiceDiscoveryBuilder.builder(Void.class).client(two).basePath("/services").build();
    registry.start();
    lookup.start();
    var builder = ServiceInstance.<Void>builder().name("orders").address("192.0.2.1");
    var old = builder.id("old").port(8001).build();
    registry.registerService(old);
    var provider = lookup.serviceProviderBuilder().serviceName("orders").build();
    provider.start();
    Callable<List<Integer>> ports = () -> provider.getAllInstances().stream().map(ServiceInstance::getPort).toList();
    until(() -> ports.call().equals(List.of(8001)));
    return () -> {
      until(() -> ports.call().equals(List.of(8001)));
      registry.registerService(builder.id("new").port(8002).build());
      registry.unregisterService(old);
      until(() -> ports.call().equals(List.of(8002)));
    };
  }
}
