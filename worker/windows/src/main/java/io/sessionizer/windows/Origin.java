package io.sessionizer.windows;

/** Where an event was read: a partition, a message on it, and the event's place in that message. */
public record Origin(int partition, long sequence, int index) {}
