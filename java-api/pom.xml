<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gatun</artifactId>
  <name>Gatun</name>

  <properties>
    <!-- CI sets this, so that a tag which matches no test cannot pass. -->
    <gatun.requireTests>false</gatun.requireTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gatun</groupId>
      <artifactId>gatun-bindings</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${gatun.root}/kernels</directory>
        <targetPath>io/gatun/kernels</targetPath>
        <includes>
          <include>**/*.cl</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoTests>${gatun.requireTests}</failIfNoTests>
        </configuration>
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
