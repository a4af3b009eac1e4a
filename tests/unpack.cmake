# Unpacks the real corpora and the scorer's cases from $INQUIT_SHARED, where that exists.
set(shared "$ENV{INQUIT_SHARED}")
if(NOT shared)
  set(shared ${SOURCE}/../shared)
endif()
file(REMOVE_RECURSE ${TARGET})
if(EXISTS ${shared}/data)
  foreach(name german-news latin-seneca spkatt-parliament redewiedergabe fr-litbank pcc-coref
      conll-scorer-cases)
    file(ARCHIVE_EXTRACT INPUT ${shared}/data/${name}.tar.xz DESTINATION ${TARGET})
  endforeach()
  file(COPY ${shared}/cases DESTINATION ${TARGET} NO_SOURCE_PERMISSIONS)
endif()
