/* Some books set speech off with a dash at the start of a line, and close it with nothing. */
#pragma once

#include "data/document.h"
#include "data/segment/language.h"

bool iq_dash_opens_speech(const IqDocument *document, const IqLanguage *language, int token);
