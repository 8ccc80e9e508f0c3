<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- These log every refusal and torn file that the tests provoke. -->
  <logger name="io.sessionizer.localhub" level="ERROR"/>
  <logger name="com.azure" level="OFF"/>
  <logger name="reactor" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
