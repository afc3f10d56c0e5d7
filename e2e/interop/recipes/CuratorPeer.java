import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.atomic.DistributedAtomicLong;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.locks.InterProcessReadWriteLock;
import org.apache.curator.retry.RetryOneTime;

/** Runs one Curator call for each line of its input, and prints the line with the result. */
public class CuratorPeer {
  public static void main(String[] args) throws Exception {
    var client = CuratorFrameworkFactory.newClient(args[0], new RetryOneTime(100));
    client.start();
    var readWrite = new InterProcessReadWriteLock(client, "/rw");
    var locks = new HashMap<String, InterProcessLock>();
    locks.put("mutex", new InterProcessMutex(client, "/mutex"));
    locks.put("read", readWrite.readLock());
    locks.put("write", readWrite.writeLock());
    var latch = new LeaderLatch(client, "/election", "java");
    var counter = new DistributedAtomicLong(client, "/counter", new RetryOneTime(100));

    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      Object result = "done";
      switch (words[1]) {
        case "try" -> result = locks.get(words[2]).acquire(0, TimeUnit.SECONDS);
        case "release" -> locks.get(words[2]).release();
        case "stand" -> latch.start();
        case "await" -> latch.await();
        case "leader" -> result = latch.getLeader().getId();
        case "resign" -> latch.close();
        case "add" -> result = counter.increment().postValue();
        default -> throw new IllegalArgumentException(line);
      }
      System.out.println(line + " = " + result);
    }
    client.close();
  }
}
