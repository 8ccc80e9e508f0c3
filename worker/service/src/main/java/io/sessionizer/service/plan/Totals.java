package io.sessionizer.service.plan;

/** What a session keeps of its events beside their number: the first anonymous id, or an empty one. */
public record Totals(long at, String anonymousId) {}
