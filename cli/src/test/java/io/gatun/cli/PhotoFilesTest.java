package io.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PhotoFilesTest {
    @Test
    void findsPicturesByNameOrContentInOrder(@TempDir Path root) throws IOException {
        Path folder = root.resolve(".album");
        Path nested = TestPhotos.writePng(folder.resolve("b/one.PNG"), 1, 1);
        Path unnamed = TestPhotos.writePng(folder.resolve("a"), 1, 1);
        Path undecodable = Files.createFile(folder.resolve("c.heic"));
        Path dangling = Files.createSymbolicLink(folder.resolve("d.jpg"), root.resolve("gone"));
        Path notes = Files.writeString(folder.resolve("notes.txt"), "holiday");
        TestPhotos.writePng(folder.resolve(".thumbnails/one.png"), 1, 1);
        Files.createFile(folder.resolve("._one.png"));
        Files.createSymbolicLink(folder.resolve("b/loop"), folder);
        Path named = root.resolve("z.txt");

        PhotoFiles found = PhotoFiles.find(List.of(named, folder));
        assertEquals(List.of(named, unnamed, nested, undecodable, dangling), found.photos());
        assertEquals(List.of("Passed over as not pictures: " + notes), found.remarks());
    }
}
