package io.gatun.benchmarks.work;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;

class ReferenceTest {
    @Test
    void acceptsRoundingAndRefusesAWrongOrUnwrittenElement() {
        for (Row row : Row.values()) {
            Reference reference = new Reference(new Slots(row.work(false), false, 0), 0);
            long last = row.work(false).output().count() - 1;
            reference.check(row.label(), index -> (float) reference.expected(index), 0);
            for (double error : new double[] {1e-3, Double.NaN}) {
                LongToDoubleFunction output = index -> reference.expected(index) + (index == last ? error : 0);
                String message = assertThrows(
                                IllegalStateException.class, () -> reference.check(row.label(), output, 0))
                        .getMessage();
                assertTrue(message.startsWith(row.label() + " gave a wrong result: element " + last), message);
            }
        }
    }
}
