import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Posts standard input to a URL twice, with HttpClient's defaults, and prints each reply. */
public class Post {
    public static void main(String[] arguments) throws Exception {
        var body = HttpRequest.BodyPublishers.ofByteArray(System.in.readAllBytes());
        var request = HttpRequest.newBuilder(URI.create(arguments[0]))
                .header("Content-Type", "application/json").POST(body).build();
        var client = HttpClient.newHttpClient();
        for (int sent = 0; sent < 2; sent++) {
            System.out.write(client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
            System.out.println();
        }
    }
}
