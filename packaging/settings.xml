<?xml version="1.0" encoding="UTF-8"?>
<!-- For check.sh: looks in the user's local repository before Maven Central. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>downloaded</id>
      <repositories>
        <repository>
          <id>downloaded</id>
          <url>file://${user.home}/.m2/repository</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>downloaded</id>
          <url>file://${user.home}/.m2/repository</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>downloaded</activeProfile>
  </activeProfiles>
</settings>
