<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gatun-imageio</artifactId>
  <name>Gatun ImageIO</name>
  <description>Picture files to Gatun tensors, and tensors to PNG.</description>

  <properties>
    <decoders.build>${gatun.nativeBuild}-decoders</decoders.build>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gatun</groupId>
      <artifactId>gatun</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gatun</groupId>
      <artifactId>gatun-bindings</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${decoders.build}/jar</directory>
        <targetPath>io/gatun/internal/picture/codec</targetPath>
        <excludes>
          <exclude>licenses/**</exclude>
        </excludes>
      </resource>
      <resource>
        <directory>${decoders.build}/jar/licenses</directory>
        <targetPath>META-INF/licenses</targetPath>
      </resource>
    </resources>
    <plugins>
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
                <argument>-DSOURCE=${project.basedir}/native</argument>
                <argument>-DBUILD=${decoders.build}</argument>
                <argument>-DTARGET=gatun_decoders</argument>
                <argument>-DPLATFORMS=${gatun.platforms}</argument>
                <argument>-P</argument>
                <argument>${gatun.root}/cmake/Build.cmake</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
