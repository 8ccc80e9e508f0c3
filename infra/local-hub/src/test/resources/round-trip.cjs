// Sends to partition 1 and by key, then prints the first COUNT events of partition 0.
// Usage: node round-trip.cjs CONNECTION_STRING HUB COUNT
const { EventHubConsumerClient, EventHubProducerClient, earliestEventPosition } = require("@azure/event-hubs");

const [connectionString, hub, count] = process.argv.slice(2);

async function send() {
  const producer = new EventHubProducerClient(connectionString, hub);
  console.log("partitions", (await producer.getPartitionIds()).join());
  console.log("last", (await producer.getPartitionProperties("0")).lastEnqueuedSequenceNumber);
  const events = [
    { body: { page: "/é" }, messageId: "js-1", properties: { from: "node" } },
    { body: Buffer.alloc(300_000, "x") },
  ];
  await producer.sendBatch(events, { partitionId: "1" });
  await producer.sendBatch([{ body: Buffer.from("keyed") }], { partitionKey: "ada" });
  await producer.close();
}

async function receive(group) {
  const consumer = new EventHubConsumerClient(group, connectionString, hub);
  const received = [];
  const options = { startPosition: earliestEventPosition, maxBatchSize: 500, maxWaitTimeInSeconds: 0.2 };
  try {
    await new Promise((resolve, reject) => {
      const processEvents = async (events) => received.push(...events) >= count && resolve();
      consumer.subscribe("0", { processEvents, processError: async (error) => reject(error) }, options);
    });
  } finally {
    await consumer.close();
  }
  return received.slice(0, count);
}

async function main() {
  await send();
  for (const event of await receive("$Default")) {
    console.log("event", event.sequenceNumber, event.offset, event.messageId, event.properties.from, JSON.stringify(event.body).length);
  }
  await receive("nobody").catch((error) => console.log("refused", error.code));
}

main();
