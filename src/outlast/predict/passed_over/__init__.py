"""Why a harness passes over a file that none of its routes reaches."""
