<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gatun-bindings</artifactId>
  <name>Gatun bindings</name>
  <description>Gatun's C host layer and the generated bindings to it. Not an API: depend on io.gatun:gatun.</description>

  <properties>
    <!-- "gatun" builds the library without the C tests. -->
    <native.target>all</native.target>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${gatun.nativeBuild}/jar</directory>
        <targetPath>io/gatun/bindings/loader</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>src/generated/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>cmake-build</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>cmake</executable>
              <useMavenLogger>true</useMavenLogger>
              <arguments>
                <argument>-DSOURCE=${gatun.root}/native</argument>
                <argument>-DBUILD=${gatun.nativeBuild}</argument>
                <argument>-DTARGET=${native.target}</argument>
                <argument>-DPLATFORMS=${gatun.platforms}</argument>
                <argument>-P</argument>
                <argument>${gatun.root}/cmake/Build.cmake</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>ctest</id>
            <phase>test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipNativeTests}</skip>
              <executable>ctest</executable>
              <workingDirectory>${gatun.nativeBuild}</workingDirectory>
              <arguments>
                <argument>--output-on-failure</argument>
                <argument>--no-tests=error</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The C tests are for Linux. -->
      <id>not-linux</id>
      <activation>
        <os>
          <name>!linux</name>
        </os>
      </activation>
      <properties>
        <skipNativeTests>true</skipNativeTests>
      </properties>
    </profile>
    <profile>
      <!-- -Dtest=Name asks for that Java test alone. -->
      <id>one-java-test</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <skipNativeTests>true</skipNativeTests>
      </properties>
    </profile>
  </profiles>
</project>
