// Stands where spring-headless.exe would. It has the test run the Linux engine in its place, and lives as long as that.

#include <stdlib.h>
#include <wchar.h>
#include <winsock2.h>

static void say(SOCKET link, const wchar_t *text) { send(link, (const char *)text, (wcslen(text) + 1) * sizeof *text, 0); }

int wmain(int count, wchar_t **arguments, wchar_t **variables) {
    WSADATA winsock;
    WSAStartup(MAKEWORD(2, 2), &winsock);
    struct sockaddr_in test = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv("SAI_BRIDGE_RELAY")))};
    test.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    SOCKET link = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(link, (struct sockaddr *)&test, sizeof test)) return 2;
    for (int index = 1; index < count; index++) say(link, arguments[index]);
    say(link, L"");
    while (*variables) say(link, *variables++);
    say(link, L"");
    char code = 2;
    recv(link, &code, 1, 0);
    return code;
}
