// Loads the bridge as an engine would, and is no engine: every callback in names.h is there, and answers 0.

#include <stdio.h>
#include <string.h>
#include <windows.h>

#define CALLBACK_NAMED(name) __declspec(dllexport) int skirmishAiCallback_##name(void) { return 0; }
#include "names.h"

static const char *version(void) { return "2030.01.01 (Host)"; }
static void ignore(void) {}

int main(void) {
    char library[4096];
    snprintf(library, sizeof library, "%s\\AI\\Skirmish\\AgentBridge\\1\\SkirmishAI.dll", strtok(getenv("SPRING_DATADIR"), ";"));
    int (*init)(int, void **) = (void *)GetProcAddress(LoadLibraryA(library), "init");
    void *table[600] = {[0] = skirmishAiCallback_Engine_handleCommand, [13] = version, [27] = ignore};
    init(0, table);
    Sleep(INFINITE);
}
