<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="text" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="ch.qos.logback.classic.encoder.JsonEncoder">
      <withFormattedMessage>true</withFormattedMessage>
      <withContext>false</withContext>
      <withSequenceNumber>false</withSequenceNumber>
      <withNanoseconds>false</withNanoseconds>
    </encoder>
  </appender>
  <logger name="io.sessionizer" level="${SESSIONIZER_LOG_LEVEL:-INFO}"/>
  <!-- Libraries log each failure that they also throw, and we report those in one line. -->
  <root level="${SESSIONIZER_LIBRARY_LOG_LEVEL:-OFF}">
    <appender-ref ref="${SESSIONIZER_LOG_FORMAT:-text}"/>
  </root>
</configuration>
