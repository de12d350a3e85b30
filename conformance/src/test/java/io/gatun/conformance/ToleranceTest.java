package io.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.DType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToleranceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exact             | F32 | -0.0          | 0          | true
            exact             | F32 | 0x1.000002p0  | 1          | false
            exact             | F64 | 0x1p-1074     | 0          | false
            exact             | U8  | 254           | 255        | false
            exact             | F16 | NaN           | NaN        | true
            exact             | F32 | Infinity      | Infinity   | true
            ulp=8             | F32 | -Infinity     | Infinity   | false
            ulp=8             | F16 | Infinity      | 65504      | false
            ulp=8             | F16 | 65504         | Infinity   | false
            ulp=2             | F32 | 0x1.000004p0  | 1          | true
            ulp=2             | F32 | 0x1.000006p0  | 1          | false
            ulp=2             | F32 | 0x1.fffffap-1 | 1          | false
            ulp=1             | F16 | 0x1.004p0     | 1          | true
            ulp=1             | F16 | 0x1.008p0     | 1          | false
            ulp=2             | F16 | -0x1p-24      | 0x1p-24    | true
            ulp=1             | F16 | -0x1p-24      | 0x1p-24    | false
            ulp=4             | F32 | 0             | 0x5p-149   | false
            ulp=4             | F64 | -1e308        | 1e308      | false
            ulp=4             | F64 | -2            | 2          | false
            rtol=0.25,atol=1  | F32 | -11           | -8         | true
            rtol=0.25,atol=1  | F32 | -11.5         | -8         | false
            rtol=1,atol=3e+32 | F32 | NaN           | 1          | false
            rtol=1,atol=3e+32 | F32 | 1             | NaN        | false
            rtol=1,atol=0     | F32 | 1             | Infinity   | false
            """)
    void judgesAValue(String tolerance, DType type, double got, double expected, boolean accepted) {
        assertEquals(accepted, Tolerance.parse(tolerance).accepts(type, got, expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "close", "ulp=-1", "ulp=1.5", "rtol=1e-5", "rtol=NaN,atol=0", "rtol=0,5,atol=0"})
    void refusesOtherSpellings(String text) {
        assertThrows(IllegalArgumentException.class, () -> Tolerance.parse(text));
    }
}
