<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The client logs every refusal that the tests provoke. -->
  <logger name="com.azure" level="OFF"/>
  <logger name="reactor" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
