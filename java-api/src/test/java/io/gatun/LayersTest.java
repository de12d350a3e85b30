package io.gatun;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.preprocess.RecipeAccessor;
import io.gatun.internal.runtime.Accessor;
import io.gatun.internal.runtime.Engine;
import io.gatun.internal.runtime.LongCall;
import io.gatun.internal.runtime.UserKernel;
import io.gatun.ops.Preprocess;
import io.gatun.testing.KernelShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Calls go one way, as docs/architecture.md draws them. */
class LayersTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.gatun");

    private static final DescribedPredicate<JavaClass> PLAIN_VALUES =
            belongToAnyOf(DType.class, Access.class, GatunException.class);

    /** What each package may use, besides itself and the plain values. A leading dot stands for io.gatun.internal. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("io.gatun.ops", "io.gatun .op .geometry .runtime .memory .plan"),
            Map.entry("io.gatun", ".npy .runtime .memory .driver .plan"),
            Map.entry(".npy", ".runtime .memory .plan"),
            Map.entry(".runtime", ".memory .program .driver .plan"),
            Map.entry(".memory", ".driver .plan"),
            Map.entry(".program", ".driver .plan"),
            Map.entry(".driver", ".plan io.gatun.bindings"),
            Map.entry(".op", ".geometry .plan"),
            Map.entry(".geometry", ""),
            Map.entry(".plan", ""),
            Map.entry("io.gatun.bindings", ""));

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        List<String> breaches = new ArrayList<>();
        for (JavaClass origin : LIBRARY) {
            assertTrue(MAY_USE.containsKey(layer(origin)), origin + " is in no layer");
            List<String> allowed = List.of((layer(origin) + " " + MAY_USE.get(layer(origin))).split(" ", -1));
            for (var dependency : origin.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith("io.gatun.")
                        && !PLAIN_VALUES.test(target)
                        && !allowed.contains(layer(target))) {
                    breaches.add(dependency.getDescription());
                }
            }
        }
        assertEquals(List.of(), breaches);
    }

    @Test
    void noTwoInternalPackagesDependOnEachOther() {
        slices().matching("io.gatun.internal.(**)").should().beFreeOfCycles().check(LIBRARY);
    }

    @Test
    void noPartOfAnEngineReachesBackToIt() {
        noClasses()
                .that(resideInAPackage("io.gatun.internal.runtime")
                        .and(DescribedPredicate.not(
                                belongToAnyOf(Engine.class, Accessor.class, UserKernel.class, LongCall.class))))
                .should()
                .dependOnClassesThat(belongToAnyOf(Engine.class))
                .check(LIBRARY);
    }

    @Test
    void nothingUsesReflection() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("java.lang.reflect"))
                .check(LIBRARY);
    }

    private static String layer(JavaClass type) {
        return type.getPackageName()
                .replaceFirst("^io\\.gatun\\.internal(\\.\\w+).*", "$1")
                .replaceFirst("\\.bindings\\..*", ".bindings");
    }

    @Test
    void anAccessorIsSetOnlyOnce() {
        var _ = List.of(Preprocess.clip(), KernelShape.BUILT_IN.context());
        assertThrows(IllegalStateException.class, new HandleAccessor()::install);
        RecipeAccessor second = new RecipeAccessor() {
            @Override
            protected PreprocessPlanner open(Object recipe) {
                throw new AssertionError();
            }
        };
        assertThrows(IllegalStateException.class, second::install);
    }
}
