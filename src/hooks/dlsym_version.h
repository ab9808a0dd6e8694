/* The version under which the C library's own dlsym is found. */
#ifndef CRASHCAM_HOOKS_DLSYM_VERSION_H
#define CRASHCAM_HOOKS_DLSYM_VERSION_H

/* The oldest version of dlsym, which every later glibc keeps. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#elif defined(__i386__)
#define DLSYM_VERSION "GLIBC_2.0"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif

#endif
