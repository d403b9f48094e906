/* What every file that exports a function includes. */
#ifndef RACEKIT_EXPORTS_H
#define RACEKIT_EXPORTS_H

#include "racekit.h"

/* cgo cannot write const. With these names, the compiler checks each export against its line in racekit.h. */
typedef const char const_char;
typedef const rk_config const_config;
typedef const rk_input const_input;
typedef const rk_assists const_assists;

/* The C half that cgo writes for each export calls crosscall2. This sends them all through signals_call.c. */
#if defined(__linux__) && !defined(__ANDROID__)
#define crosscall2 racekit_call_go
#endif

#endif
