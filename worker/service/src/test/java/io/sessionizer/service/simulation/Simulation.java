package io.sessionizer.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sessionizer.history.History;
import io.sessionizer.history.Warehouse;
import io.sessionizer.history.registry.FileRegistry;
import io.sessionizer.history.registry.Registry;
import io.sessionizer.service.config.Config;
import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Outgoing;
import io.sessionizer.service.hub.Position;
import io.sessionizer.service.pack.Sharding;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.Plans;
import io.sessionizer.service.state.RedisState;
import io.sessionizer.testparts.Example;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;

/** The real route, sessionize and land steps on a real Redis and real tables, under a schedule drawn from one seed. */
final class Simulation {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_ROUNDS = 5_000;

    record Sent(long arrival, String body) {}

    final Random random;
    final SimulatedHubs hubs;
    final Sharding sharding;
    final RedisState state;
    final Plans plans;
    final History history;
    final Map<Integer, Position> checkpoints = new HashMap<>();
    Plan plan;

    private final UnifiedJedis redis;

    private final long timeStep;
    private final List<SimulatedWorker> workers = new ArrayList<>();
    private final Deque<Sent> unsent = new ArrayDeque<>();

    Simulation(Random random, UnifiedJedis redis, Path folder, Config config, long timeStep) {
        this.random = random;
        this.redis = redis;
        this.timeStep = timeStep;
        redis.flushAll();
        Registry registry = new FileRegistry(folder.resolve("registry"));
        history = new History(registry, Warehouse.inFolder(folder.resolve("history")));
        plans = new Plans(registry);
        plan = plans.adopt(config);
        sharding = new Sharding(random.nextInt(1, 4));
        state = new RedisState(redis, "test", sharding.shards());
        hubs = new SimulatedHubs(random);
        hubs.addPartitions(Hubs.INPUT, random.nextInt(1, 4));
        hubs.addPartitions(Hubs.SHARDS, sharding.shards());
        plan.outputHubs().forEach(hub -> hubs.addPartitions(hub, 2));
        Stream.generate(() -> new SimulatedWorker(this, plan))
                .limit(random.nextInt(1, 4))
                .forEach(workers::add);
    }

    /** Sends the messages under faults, and then lets the pipeline come to rest. */
    void run(List<Sent> messages) {
        messages.stream().sorted(Comparator.comparingLong(Sent::arrival)).forEach(unsent::add);
        hubs.now = unsent.element().arrival();
        hubs.failureRate = 0.05;
        while (!unsent.isEmpty()) {
            try {
                act();
            } catch (SimulatedHubs.Fault e) {
                if (random.nextBoolean()) {
                    crashOne();
                }
            }
        }
        hubs.failureRate = 0;
        settle();
    }

    void passTime() {
        long until = hubs.now + random.nextLong(timeStep);
        while (!unsent.isEmpty() && unsent.element().arrival() <= until) {
            hubs.now = unsent.element().arrival();
            hubs.append(new Outgoing(
                    Hubs.INPUT, random.nextInt(), unsent.remove().body().getBytes(UTF_8)));
        }
        hubs.now = until;
    }

    private void act() {
        SimulatedWorker worker = workers.get(random.nextInt(workers.size()));
        int draw = random.nextInt(1000);
        if (draw < 300) {
            worker.read(random.nextInt(worker.partitionCount()));
        } else if (draw < 500) {
            worker.send(random.nextBoolean());
        } else if (draw < 880) {
            worker.sessionize(random.nextInt(sharding.shards()));
        } else if (draw < 930) {
            passTime();
        } else if (draw < 970) {
            worker.checkpoint();
        } else if (draw < 985) {
            hubs.storeTimedOutSends();
        } else if (draw < 995) {
            crashOne();
        } else if (draw < 998) {
            worker.land(List.of(random.nextInt(sharding.shards())));
        } else {
            redis.flushAll();
        }
    }

    private void crashOne() {
        workers.set(random.nextInt(workers.size()), new SimulatedWorker(this, plan));
    }

    /** Sends one message to a pipeline that is up to date, and lets it take the message in. */
    void sendAt(long arrival, String body) {
        hubs.now = Math.max(hubs.now, arrival);
        catchUp(workers.get(0));
        hubs.append(new Outgoing(Hubs.INPUT, 0, body.getBytes(UTF_8)));
        round(workers.get(0));
    }

    void deploy(Config config) {
        plan = plans.adopt(config);
        workers.replaceAll(unused -> new SimulatedWorker(this, plan));
    }

    private void catchUp(SimulatedWorker worker) {
        long atRest = hubs.now - 1000;
        for (int round = 0;
                state.progress().shards().stream()
                        .anyMatch(shard -> shard.pipelineClock() < atRest || shard.unfinishedPages() > 0);
                round++) {
            assertThat(round).as("rounds to come to rest").isLessThan(MOST_ROUNDS);
            round(worker);
        }
    }

    private void round(SimulatedWorker worker) {
        IntStream.range(0, worker.partitionCount()).forEach(worker::read);
        worker.send(true);
        IntStream.range(0, 3 * sharding.shards()).forEach(turn -> worker.sessionize(turn % sharding.shards()));
    }

    /** Lets days pass, so that all is final and forgotten, and lands it. */
    void settle() {
        SimulatedWorker worker = new SimulatedWorker(this, plan);
        List<Integer> shards = IntStream.range(0, sharding.shards()).boxed().toList();
        hubs.now += Duration.ofDays(3).toMillis();
        catchUp(worker);
        while (worker.land(shards)) {
            hubs.now++;
        }
    }

    List<Map<String, Object>> rows(String table) {
        List<Map<String, Object>> rows = new ArrayList<>();
        history.existing(table).ifPresent(found -> found.forEachRow(rows::add));
        return rows;
    }

    /** A hub's messages without their repeats, which must be the same to the byte and on the same partition. */
    List<Map<String, Object>> messages(String hub) throws IOException {
        Map<Object, String> firstSeen = new HashMap<>();
        List<Map<String, Object>> distinct = new ArrayList<>();
        for (int partition = 0; partition < hubs.partitions(hub).size(); partition++) {
            for (HubMessage message : hubs.partitions(hub).get(partition)) {
                Map<String, Object> fields = JSON.readValue(message.body(), new TypeReference<>() {});
                String placed = partition + " " + new String(message.body(), UTF_8);
                if (firstSeen.putIfAbsent(fields.get("event_id"), placed) == null) {
                    distinct.add(fields);
                }
                assertThat(placed).isEqualTo(firstSeen.get(fields.get("event_id")));
            }
        }
        return distinct;
    }

    /** The messages of all output hubs, as they were sent. */
    List<Map<String, Object>> messagesInOrder() throws IOException {
        return Example.parse(hubs.appended.stream()
                .filter(message -> plan.outputHubs().contains(message.hub()))
                .map(message -> new String(message.body(), UTF_8))
                .collect(joining()));
    }

    /** Each id that started has a row or is in one's {@code merged_ids}, and nothing is said of it before its start. */
    void assertEveryStartIsAccountedFor() throws IOException {
        Set<Object> started = new HashSet<>();
        for (Map<String, Object> message : messages(Hubs.OUTPUT)) {
            if (message.get("window").equals("sessions")) {
                assertThat(started.add(message.get("session_id")))
                        .isEqualTo(message.get("event").equals("session_start"));
            }
        }
        assertThat(rows("sessions").stream()
                        .<Object>flatMap(row -> Stream.concat(
                                Stream.of(row.get("session_id")), ((List<?>) row.get("merged_ids")).stream())))
                .containsExactlyInAnyOrderElementsOf(started);
    }
}
