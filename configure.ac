AC_PREREQ([2.69])
AC_INIT([btqc], [0.1.0])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [$AR_FLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([dlopen], [dl])

# Only the runtime is exported: any other name could take the place of one in a game's own code.
AC_MSG_CHECKING([whether the linker takes --dynamic-list])
saved_ldflags=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--dynamic-list=$srcdir/runtime/exports.list"
AC_LINK_IFELSE([AC_LANG_PROGRAM()],
  [AC_MSG_RESULT([yes]); EXPORT_RUNTIME='-Wl,--dynamic-list=$(srcdir)/runtime/exports.list'],
  [AC_MSG_RESULT([no]); EXPORT_RUNTIME=-rdynamic])
LDFLAGS=$saved_ldflags
AC_SUBST([EXPORT_RUNTIME])

AC_CHECK_PROGS([FLEX], [flex])
AS_IF([test -z "$FLEX"], [AC_MSG_ERROR([flex is required])])
AC_CHECK_PROGS([BISON], [bison])
AS_IF([test -z "$BISON"], [AC_MSG_ERROR([bison is required])])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.66])
PKG_CHECK_MODULES([CJSON], [libcjson])
PKG_CHECK_MODULES([EXPAT], [expat])
AC_CHECK_LIB([csv], [csv_parse], [], [AC_MSG_ERROR([libcsv is required])])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes],
                  [have_criterion=no; AC_MSG_WARN([without Criterion the unit tests are left out])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi=PACKAGE],
  [the pkg-config name of the MPI for sweeps on several machines (default: mpich, if found)])])
AS_CASE([$with_mpi], [""|yes|no], [mpi_package=mpich], [mpi_package=$with_mpi])
have_mpi=no
AS_IF([test "$with_mpi" != no],
      [PKG_CHECK_MODULES([MPI], [$mpi_package], [have_mpi=yes],
                         [AS_IF([test -n "$with_mpi"], [AC_MSG_ERROR([$mpi_package is not found])])])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])

AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of LLVM 14 or later])
AC_CHECK_PROGS([LLVM_CONFIG], [llvm-config llvm-config-22 llvm-config-21 llvm-config-20 dnl
  llvm-config-19 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config-15 llvm-config-14])
AS_IF([test -z "$LLVM_CONFIG"], [AC_MSG_ERROR([LLVM is required; set LLVM_CONFIG])])
AC_SUBST([LLVM_CFLAGS], ["-isystem $($LLVM_CONFIG --includedir)"])
AC_SUBST([LLVM_LIBS], ["$($LLVM_CONFIG --ldflags --libs --system-libs | tr '\n' ' ')"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
