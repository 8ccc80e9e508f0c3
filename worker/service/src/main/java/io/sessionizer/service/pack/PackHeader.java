package io.sessionizer.service.pack;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.util.List;

/**
 * What a pack says beside its events.
 *
 * @param handOffs whether it comes from a shard rather than a router
 * @param pipelineClock the slowest shard's committed clock; deadlines before it fire after this pack
 */
public record PackHeader(
        boolean handOffs, int configVersion, int sourceCount, long pipelineClock, List<SourceProgress> sources) {
    public static PackHeader ofHandOffs(int configVersion) {
        return new PackHeader(true, configVersion, 0, 0, List.of());
    }

    PackHeader withoutProgress() {
        return new PackHeader(handOffs, configVersion, sourceCount, pipelineClock, List.of());
    }

    void write(ByteWriter out) {
        out.flag(handOffs);
        out.unsigned(configVersion);
        out.unsigned(sourceCount);
        out.unsigned(pipelineClock);
        out.list(sources, source -> {
            out.unsigned(source.source());
            out.signed(source.through());
            out.unsigned(source.clock());
        });
    }

    static PackHeader read(ByteReader in) {
        return new PackHeader(
                in.flag(),
                in.count(),
                in.count(),
                in.unsigned(),
                in.list(() -> new SourceProgress(in.count(), in.signed(), in.unsigned())));
    }
}
