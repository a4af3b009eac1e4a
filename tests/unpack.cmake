# Unpacks the real corpora, the scorer's cases and the releases' files from $INQUIT_SHARED, where that exists.
set(shared "$ENV{INQUIT_SHARED}")
if(NOT shared)
  set(shared ${SOURCE}/../shared)
endif()
file(REMOVE_RECURSE ${TARGET})
if(EXISTS ${shared}/data)
  foreach(name german-news latin-seneca spkatt-parliament redewiedergabe fr-litbank pcc-coref
      conll-scorer-cases polnear litbank gum pdnc openboek aads-french
      fr-litbank-coref redewiedergabe-extra winer-fr)
    file(ARCHIVE_EXTRACT INPUT ${shared}/data/${name}.tar.xz DESTINATION ${TARGET})
  endforeach()
  file(GLOB releases ${shared}/released/*.tar.xz)
  foreach(release ${releases})
    file(ARCHIVE_EXTRACT INPUT ${release} DESTINATION ${TARGET})
  endforeach()
  file(COPY ${shared}/cases DESTINATION ${TARGET} NO_SOURCE_PERMISSIONS)
endif()
