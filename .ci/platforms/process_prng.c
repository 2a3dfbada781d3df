/* Rust's standard library gets its random bytes from this function, which Wine 8 lacks. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T len) {
    return RtlGenRandom(bytes, (ULONG)len);
}
