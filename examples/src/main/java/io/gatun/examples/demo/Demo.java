package io.gatun.examples.demo;

import io.gatun.Context;
import io.gatun.GatunException;
import io.gatun.Tensor;
import io.gatun.cli.PhotoFiles;
import io.gatun.imageio.Pictures;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Draws a sheet of results for each photo, then checks and times the operators. */
public final class Demo {
    private final Context context;
    private final Analysis analysis;
    private final Path folder;
    private final PrintStream out;
    private final Set<String> sheetNames = new HashSet<>();

    Demo(Context context, Path folder, PrintStream out) {
        this.context = context;
        this.analysis = new Analysis(context);
        this.folder = folder;
        this.out = out;
    }

    public static void main(String[] arguments) {
        if (List.of(arguments).contains("--help") || List.of(arguments).contains("-h")) {
            System.out.println("Usage: ./dev demo [PHOTO_OR_FOLDER...]");
            return;
        }
        Path folder = Path.of(System.getProperty("gatun.root", ""), "target", "demo");
        boolean passed = false;
        try (Context context = Context.open()) {
            boolean drawn = new Demo(context, folder, System.out)
                    .drawSheets(Arrays.stream(arguments).map(Path::of).toList());
            boolean right = OperatorTable.print(context, OperatorTable.rowsFor(context), System.out);
            if (!drawn) {
                System.err.println("Not every photo could be read; see above.");
            }
            passed = drawn && right;
        } catch (IOException e) {
            System.err.println("Cannot write the sheets: " + e);
        } catch (GatunException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
        }
        System.exit(passed ? 0 : 1);
    }

    /** Returns whether every photo could be read. With no arguments, the test picture is drawn. */
    boolean drawSheets(List<Path> arguments) throws IOException {
        Files.createDirectories(folder);
        if (!Sheet.HAS_FONTS) {
            out.println("Java finds no font, so the sheets have no labels. Install fontconfig and fonts-dejavu-core.");
        }

        if (arguments.isEmpty()) {
            drawSheet("test-picture", Pictures.read(context, TestPicture.draw()));
            return true;
        }
        PhotoFiles files = PhotoFiles.find(arguments);
        files.remarks().forEach(out::println);
        boolean allRead = files.problems().isEmpty() && !files.photos().isEmpty();
        for (Path photo : files.photos()) {
            Tensor picture;
            try {
                picture = Pictures.read(context, photo);
            } catch (IOException e) {
                out.println(e.getMessage());
                allRead = false;
                continue;
            }
            drawSheet(String.valueOf(photo.getFileName()), picture);
        }
        return allRead;
    }

    private void drawSheet(String name, Tensor picture) throws IOException {
        // Cut short, so that with its suffix it is still a legal file name.
        String stem = name.replaceFirst("(?<=.)\\.[^.]*$", "").replaceFirst("(?s)^(.{50}).+", "$1") + "-sheet";
        String unique = stem;
        for (int copy = 2; !sheetNames.add(unique); copy++) {
            unique = stem + "-" + copy;
        }
        Path file = folder.resolve(unique + ".png");
        try (picture) {
            String title = name + ", " + picture.size(1) + " × " + picture.size(0);
            Sheet.write(title, context.device().name(), analysis.panels(picture), file);
        }
        out.println(name + " -> " + file);
    }
}
