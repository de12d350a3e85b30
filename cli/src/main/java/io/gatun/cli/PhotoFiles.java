package io.gatun.cli;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The photos among a command's arguments.
 *
 * @param photos each named file, and each named folder's pictures at any depth, sorted by path
 * @param others the files in those folders that are not pictures by name or by content
 * @param problems a message for each folder that could not be listed
 */
public record PhotoFiles(List<Path> photos, List<Path> others, List<String> problems) {
    // Formats that cannot be decoded are here too, so that such a photo is reported and not passed over.
    private static final Pattern PHOTO_NAME = Pattern.compile(
            "(?is).*\\.(jpe?g|jpe|jfif|png|webp|gif|bmp|tiff?|hei[cf]|avif|jxl|jp2|dng|cr[23]|nef|arw|p[bgp]m)");

    /** Hidden files and folders inside a folder, such as {@code .thumbnails} and macOS's {@code ._a.jpg}, are left out. */
    public static PhotoFiles find(List<Path> arguments) throws IOException {
        PhotoFiles found = new PhotoFiles(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Path argument : arguments) {
            if (Files.isDirectory(argument)) {
                int start = found.photos.size();
                found.search(argument);
                found.photos.subList(start, found.photos.size()).sort(null);
            } else {
                found.photos.add(argument);
            }
        }
        return found;
    }

    /** Returns the lines to show the user: the problems, and a summary of the files that were passed over. */
    public List<String> remarks() {
        List<String> lines = new ArrayList<>(problems);
        if (!others.isEmpty()) {
            lines.add("Passed over as not pictures: " + others.getFirst()
                    + (others.size() > 1 ? " and " + (others.size() - 1) + " more" : ""));
        }
        if (photos.isEmpty()) {
            lines.add("No picture was found.");
        }
        return lines;
    }

    private void search(Path folder) throws IOException {
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return isHidden(path) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (!isHidden(path)) {
                    boolean photo = PHOTO_NAME.matcher(path.toString()).matches()
                            || (attributes.isRegularFile() && startsLikeAPicture(path));
                    (photo ? photos : others).add(path);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException e) {
                if (!isHidden(path) && !(e instanceof FileSystemLoopException)) {
                    problems.add(path + ": cannot be listed (" + e.getClass().getSimpleName() + ")");
                }
                return FileVisitResult.CONTINUE;
            }

            private boolean isHidden(Path path) {
                return !path.equals(folder)
                        && String.valueOf(path.getFileName()).startsWith(".");
            }
        });
    }

    private static boolean startsLikeAPicture(Path file) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            return String.valueOf(URLConnection.guessContentTypeFromStream(in)).startsWith("image/");
        } catch (IOException e) {
            // It may be one; the decoder will say why it cannot be read.
            return true;
        }
    }
}
