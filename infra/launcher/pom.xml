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

  <properties>
    <!-- The runnable jar, beside the jars that it needs. -->
    <app.directory>${project.build.directory}/app</app.directory>
    <maven.build.timestamp.format>yyyyMMdd'T'HHmmss.SSSX</maven.build.timestamp.format>
    <build.id>${maven.build.timestamp}</build.id>
  </properties>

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
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.64.0</version>
      <scope>test</scope>
      <exclusions>
        <!-- Node.js for every platform. The tests use the one on PATH. -->
        <exclusion>
          <groupId>com.microsoft.playwright</groupId>
          <artifactId>driver-bundle</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sessionizer</groupId>
      <artifactId>sessionizer-analytics-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>sessionizer</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>delete-last-app</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${app.directory}"/>
              </target>
            </configuration>
          </execution>
          <!-- ./sessionizer rebuilds when a source is newer than this file. It is written last, but dated from the
               start of the build, so that an edit made meanwhile is not missed. -->
          <execution>
            <id>stamp-app</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <echo file="${app.directory}/build-id" message="${build.id}${line.separator}"/>
                <touch file="${app.directory}/build-id" datetime="${build.id}" pattern="${maven.build.timestamp.format}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${app.directory}</outputDirectory>
              <includeScope>runtime</includeScope>
              <prependGroupId>true</prependGroupId>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${app.directory}</outputDirectory>
          <archive>
            <manifest>
              <mainClass>io.sessionizer.launcher.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              <addClasspath>true</addClasspath>
              <classpathLayoutType>custom</classpathLayoutType>
              <customClasspathLayout>$${artifact.groupId}.$${artifact.artifactId}-$${artifact.version}$${dashClassifier?}.$${artifact.extension}</customClasspathLayout>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <systemPropertyVariables>
            <sessionizer.root>${maven.multiModuleProjectDirectory}</sessionizer.root>
          </systemPropertyVariables>
          <environmentVariables>
            <SESSIONIZER_NO_BUILD>true</SESSIONIZER_NO_BUILD>
          </environmentVariables>
          <properties>
            <configurationParameters>
              jqwik.database = target/jqwik-database
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
