package io.gatun.onnx;

import java.io.IOException;

/**
 * Takes each photo's answer as it comes, in the photos' order and on the calling thread.
 *
 * @param <T> the kind of answer
 */
public interface Receiver<T> {
    /**
     * Takes one answer.
     *
     * @param index the photo's, among all that were given
     * @param answer the model's
     * @throws IOException to end the call
     */
    void accept(int index, T answer) throws IOException;

    /**
     * Hears of a photo that cannot be read. Override it to go on past those.
     *
     * @param index the photo's, among all that were given
     * @param cause names the file and its fault
     * @throws IOException to end the call, as it does by default
     */
    default void failed(int index, IOException cause) throws IOException {
        throw new IOException("picture " + index + ": " + cause.getMessage(), cause);
    }
}
