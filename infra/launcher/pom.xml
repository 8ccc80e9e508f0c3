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

  <artifactId>sessionizer-launcher</artifactId>
  <description>The sessionizer command.</description>

  <dependencies>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-local-hub</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-local-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.2</version>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-test-parts</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
