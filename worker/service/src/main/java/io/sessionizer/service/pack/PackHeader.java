package io.sessionizer.service.pack;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.util.List;

/**
 * What a pack says beside its events.
 *
 * @param pipelineClock the slowest shard's committed clock; deadlines before it fire after this pack
 */
public record PackHeader(int configVersion, int sourceCount, long pipelineClock, List<SourceProgress> sources) {
    void write(ByteWriter out) {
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
                in.count(),
                in.count(),
                in.unsigned(),
                in.list(() -> new SourceProgress(in.count(), in.signed(), in.unsigned())));
    }
}
