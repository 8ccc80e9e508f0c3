import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.spark.sql.SparkSession;

/** Runs a file of SQL under a file of settings, as spark-sql does, with Spark on loopback and nothing installed. */
final class RunSql {
    public static void main(String[] arguments) throws IOException {
        Properties settings = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
            settings.load(file);
        }
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC");
        settings.stringPropertyNames().forEach(name -> builder.config(name, settings.getProperty(name)));
        try (SparkSession spark = builder.getOrCreate()) {
            for (String statement :
                    Files.readString(Path.of(arguments[1])).strip().split(";")) {
                spark.sql(statement);
            }
        }
    }
}
