package io.sessionizer.engines;

import static java.util.stream.Collectors.joining;

import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.CondaForge;
import io.sessionizer.localtools.Program;
import io.sessionizer.localtools.ToolCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** PyIceberg, from conda-forge by way of the tool cache. */
record PyIceberg(Program python, Manual manual, Path folder) implements Engine {
    private static final String VERSION = "0.11.1";

    private static final String EXPORT = """
            import datetime, pathlib, simplejson, sys

            def export(name, rows):
                folder = pathlib.Path(sys.argv[1], name)
                folder.mkdir()
                lines = (simplejson.dumps(row, default=datetime.datetime.isoformat) + "\\n" for row in rows)
                (folder / "rows.json").write_text("".join(lines))

            export("joined", joined[["session_id", "message_id"]].to_dict("records"))
            """;

    static Program install() throws IOException {
        CondaForge conda = CondaForge.find()
                .orElseThrow(() -> new IOException("micromamba is not on PATH. PyIceberg is installed with it."));
        // simplejson writes decimals exactly.
        return new Program(conda.install(ToolCache.ofUser(), "pyiceberg=" + VERSION, "pyarrow", "pandas", "simplejson")
                .resolve("bin/python"));
    }

    @Override
    public String name() {
        return "PyIceberg";
    }

    @Override
    public void read(String way, List<Scan> scans, Path out) throws IOException {
        String script = manual.snippet("pyiceberg-by-" + way)
                + manual.snippet("pyiceberg-join")
                + EXPORT
                + scans.stream()
                        .map(scan -> "export('%s', %s.scan(\"%s\").to_arrow().to_pylist())\n"
                                .formatted(scan.name(), scan.table(), scan.condition()))
                        .collect(joining());
        Path file = Files.writeString(out.resolve("script.py"), script);
        ChildProcess.run(
                python.command(file.toString(), out.toString()).directory(folder.toFile()),
                out.resolve("log"),
                Dev.PATIENCE);
    }
}
