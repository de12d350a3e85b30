package io.gatun.benchmarks.photo;

import io.gatun.Context;
import io.gatun.Device;

/** How Gatun is called. A count of 0 threads leaves the default. */
record Load(int threads, int callers, int batch, boolean streams, Place place) {
    enum Place {
        USUAL,
        /** On the usual device, which gets its pixels from the host. */
        HOST,
        BUILT_IN
    }

    static Load of(int callers, int batch) {
        return new Load(0, callers, batch, false, Place.USUAL);
    }

    static Load parse(String text) {
        String[] parts = text.split(",", -1);
        return new Load(
                Integer.parseInt(parts[0]),
                Integer.parseInt(parts[1]),
                Integer.parseInt(parts[2]),
                Boolean.parseBoolean(parts[3]),
                Place.valueOf(parts[4]));
    }

    Load withThreads(int count) {
        return new Load(count, callers, batch, streams, place);
    }

    Load streamed() {
        return new Load(threads, callers, batch, true, place);
    }

    Load on(Place other) {
        return new Load(threads, callers, batch, streams, other);
    }

    Context open() {
        Device device = place == Place.BUILT_IN ? Device.builtIn() : Device.preferred();
        if (place == Place.HOST) {
            System.setProperty("gatun.decode", "host");
        }
        Context context = threads == 0 ? Context.open(device) : Context.open(device, threads);
        System.clearProperty("gatun.decode");
        return context;
    }

    @Override
    public String toString() {
        return threads + "," + callers + "," + batch + "," + streams + "," + place;
    }
}
