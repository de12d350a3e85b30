package io.gatun.internal.runtime;

import io.gatun.DType;
import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks one argument of a user's kernel against the parameter that it is for. */
record ParameterCheck(String kernel, int index, Kernel.Parameter parameter, DeviceInfo device) {
    /** Returns the argument for {@code value}; a view is added to {@code operands}. */
    Argument bind(@Nullable Object value, List<View> operands) {
        if (parameter.space() == Kernel.Space.LOCAL) {
            if (value instanceof Argument.Local local && local.bytes() <= device.localBytes()) {
                return local;
            }
            throw mismatch(value, "DeviceKernel.local(bytes), of at most " + device.localBytes() + " bytes");
        }
        if (parameter.type().startsWith("image")) {
            if (!(parameter.type().equals("image2d_t") && value instanceof View view && view.storage.image)) {
                throw mismatch(value, "a DeviceImage, for an image2d_t");
            }
            operands.add(view);
        } else if (parameter.space() == Kernel.Space.PRIVATE) {
            return scalar(value);
        } else {
            operands.add(tensor(value));
        }
        return new Argument.Direct(operands.size() - 1);
    }

    private View tensor(@Nullable Object value) {
        if (!(value instanceof View view) || view.storage.image) {
            throw mismatch(value, "a Tensor");
        }
        DType expected = elementType();
        Layout layout = view.layout();
        if (expected != null && layout.type() != expected) {
            throw mismatch(value, "a tensor of " + expected);
        }
        if (!layout.isDense()) {
            throw mismatch(value, "a dense tensor, which this view is not; make one with Ops.copy");
        }
        if (view.storage.segment == null && view.byteOffset() % device.originAlignment() != 0) {
            throw mismatch(
                    value,
                    "a view that starts at a multiple of " + device.originAlignment() + " bytes, not at "
                            + view.byteOffset() + "; make one with Ops.copy");
        }
        if (parameter.space() == Kernel.Space.CONSTANT && layout.spanBytes() > device.constantBytes()) {
            throw mismatch(value, "at most " + device.constantBytes() + " bytes of constant memory");
        }
        return view;
    }

    /** Null for a struct, a typedef or void, which may point at anything. */
    private @Nullable DType elementType() {
        String type = parameter.type();
        int end = type.length();
        while (end > 0 && "* 0123468".indexOf(type.charAt(end - 1)) >= 0) {
            end--;
        }
        return switch (type.substring(0, end)) {
            case "half", "short", "ushort" -> DType.F16;
            case "float" -> DType.F32;
            case "double" -> DType.F64;
            case "char", "uchar" -> DType.U8;
            case "int", "uint" -> DType.I32;
            case "long", "ulong" -> DType.I64;
            default -> null;
        };
    }

    private Argument scalar(@Nullable Object value) {
        ByteBuffer bytes = switch (parameter.type()) {
            case "char", "uchar" -> Argument.Value.allocate(1).put(as(Byte.class, value));
            case "short", "ushort" -> Argument.Value.allocate(2).putShort(as(Short.class, value));
            case "int", "uint" -> Argument.Value.allocate(4).putInt(as(Integer.class, value));
            case "long", "ulong" -> Argument.Value.allocate(8).putLong(as(Long.class, value));
            case "float" -> Argument.Value.allocate(4).putFloat(as(Float.class, value));
            case "double" -> Argument.Value.allocate(8).putDouble(as(Double.class, value));
            default ->
                throw mismatch(value, "a parameter declared as char, short, int, long (or unsigned), float or double");
        };
        return Argument.Value.of(bytes);
    }

    private <T> T as(Class<T> type, @Nullable Object value) {
        if (value == null || !type.isInstance(value)) {
            throw mismatch(value, "a Java " + type.getSimpleName());
        }
        return type.cast(value);
    }

    private IllegalArgumentException mismatch(@Nullable Object value, String expected) {
        String got = switch (value) {
            case null -> "null";
            case View view -> (view.storage.image ? "the image " : "the tensor ") + view.layout();
            case Argument.Local local -> local.bytes() + " bytes of local memory";
            default -> "the " + value.getClass().getSimpleName() + " " + value;
        };
        return new IllegalArgumentException("argument " + index + " of kernel " + kernel + " (" + parameter.type() + " "
                + parameter.name() + ") is " + got + "; expected " + expected);
    }
}
