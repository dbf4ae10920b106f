# Each folder lists its own files in a local.am; this file holds what they have in common.

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wfloat-conversion $(WERROR)

LIBRARY_CPPFLAGS = -D_XOPEN_SOURCE=700 $(GLIB_CFLAGS) $(CJSON_CFLAGS) $(EXPAT_CFLAGS) $(LLVM_CFLAGS) $(MPI_CFLAGS)
AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/runtime -I$(builddir)/grammar $(LIBRARY_CPPFLAGS)
# Fused multiply-add would make results depend on the processor.
AM_CFLAGS = -std=c11 -ffp-contract=off -pthread $(WARNINGS)
# A loaded simulator calls the runtime in the program that loads it, so all of that is linked in.
AM_LDFLAGS = $(EXPORT_RUNTIME) $(filter runtime/%,$(libbtqc_a_OBJECTS))
LDADD = libbtqc.a $(GLIB_LIBS) $(CJSON_LIBS) $(EXPAT_LIBS) $(LLVM_LIBS) -lm

# A recipe that builds a rule's prerequisites into C, as the list of files that it is given to name.
embed = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
  $(SHELL) $(srcdir)/src/base/embed.sh $(1) $(filter-out Makefile,$^) >$@.draft && mv $@.draft $@

noinst_LIBRARIES = libbtqc.a
libbtqc_a_SOURCES =
nodist_libbtqc_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md LICENSE README.md bootstrap docs .ci .clang-format .clang-tidy \
  runtime/exports.list
# The longest test goes first, so that the others run beside it.
TESTS = tests/e2e/docs.sh
EXTRA_DIST += tests/e2e/docs.sh
# The sources of the one Criterion program.
unit_tests =

include runtime/local.am
include src/base/local.am
include src/lang/local.am
include src/policy/local.am
include src/tree/local.am
include src/emit/local.am
include src/sim/local.am
include src/synth/local.am
include src/report/local.am
include src/driver/local.am
include src/cli/local.am
include src/mine/local.am
include src/cli/sweep.am
include examples/local.am
include src/plan/local.am
include tests/fuzz/local.am
include tests/local.am

# The style checks. They read the sources from the top of the clone, so paths are spelled out.
.PHONY: lint
lint: $(BUILT_SOURCES) config.h
	@cd $(srcdir) && CC='$(CC)' bash .ci/lint -std=c11 $(LIBRARY_CPPFLAGS) $(CRITERION_CFLAGS) \
	  $(MPI_CFLAGS) -Isrc -Iruntime -Itests/unit -I'$(abs_builddir)' \
	  -isystem '$(abs_builddir)/grammar'
