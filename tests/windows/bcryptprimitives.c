/* Wine 8 lacks this part of Windows 10, from which Rust programs such as Polars take their random numbers. */

#include <windows.h>
/* It needs windows.h first. */
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T size) { return RtlGenRandom(bytes, (ULONG)size); }
