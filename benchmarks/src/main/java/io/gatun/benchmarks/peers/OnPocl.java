package io.gatun.benchmarks.peers;

import io.gatun.Device;
import io.gatun.GatunException;
import io.gatun.benchmarks.measure.Devices;
import io.gatun.benchmarks.work.Row;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Gatun itself on PoCL, as the built-in device's peer. */
final class OnPocl implements Peer {
    @Override
    public String title() {
        return "PoCL";
    }

    @Override
    public boolean isRival() {
        return false;
    }

    @Override
    public boolean offers(Row row) {
        return row != Row.COPY;
    }

    @Override
    public Optional<String> missing() {
        try {
            return Device.all().stream().anyMatch(Devices::isPocl)
                    ? Optional.empty()
                    : Optional.of("it is not installed");
        } catch (GatunException noDevice) {
            return Optional.of(String.valueOf(noDevice.getMessage()));
        }
    }

    @Override
    public OptionalDouble millis(Row row) {
        return OptionalDouble.of(GatunRun.inChild(row, false, List.of("-Dgatun.device=" + Devices.POCL))
                .millis());
    }
}
