package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Gatun asks of a driver, as the shim sees it. */
@Tag("slow")
class DriverTest {
    @TempDir
    Path folder;

    @Test
    void manyContextsShareTheirBuildsAndBinaries() throws Exception {
        ChildJvm jvm = new ChildJvm(folder).withShim().property("gatun.cache", folder.resolve("cache"));
        assertContains(jvm.run(ManyContextsProgram.class), "from source");
        assertContains(jvm.run(ManyContextsProgram.class), "from binaries");
    }

    @Test
    void operatorsFitAKernelsOwnLimitOnGroups() throws Exception {
        new ChildJvm(folder).withShim().run(SmallGroupsProgram.class);
    }
}
