# Joins the HTML, CSS and scripts of the triage report, and compiles them in as `page_template`.
function(embed_report_page)
  set(folder "${PROJECT_SOURCE_DIR}/harness/triage/page")
  set(scripts dom.js address.js screen.js thumbnail.js viewer.js input.js campaign.js overview.js
              finding.js main.js)
  foreach(file IN ITEMS page.html page.css ${scripts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${file}")
  endforeach()

  file(READ "${folder}/page.css" PAGE_STYLE)
  foreach(script IN LISTS scripts)
    file(READ "${folder}/${script}" text)
    string(APPEND PAGE_SCRIPT "${text}\n")
  endforeach()
  file(READ "${folder}/page.html" page)
  string(CONFIGURE "${page}" page @ONLY)

  string(HEX "${page}" digits)
  embed_bytes(page_template "${digits}")
endfunction()

embed_report_page()
