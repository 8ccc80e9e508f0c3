<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sessionizer</groupId>
    <artifactId>sessionizer-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sessionizer-service</artifactId>
  <description>The worker: route, sessionize and land.</description>

  <dependencies>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-windows</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-history</artifactId>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-messaging-eventhubs</artifactId>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-messaging-eventhubs-checkpointstore-blob</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-local-hub</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-local-tools</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-test-parts</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
