/* What the test programs share. Their network is stdin and stdout, in step with the test's clock.
 * Each record is a kind and a length, as int32_t, and then that many bytes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "racekit.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == RK_OK)

extern rk_client client;
extern rk_view view;

void fail(const char *file, int line, const char *condition);

/* Returns a text, which is valid until the next call. */
const char *text(int32_t which, int32_t index);
int has(int32_t which, int32_t index, const char *part);

/* Does the tasks, waits for the next picture, and reads its view. */
void picture(void);

/* Makes the client, and starts a private room of a mode. */
void start(const char *mode, const rk_config *config);

/* Breaks the connection. */
void drop(void);

void guards(void), kart(void), unpredicted(void), stage(void), circuit(void), studio(void), reporter(void), drag(void);
