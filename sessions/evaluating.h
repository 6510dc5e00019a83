#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/workbench.h"

namespace headway {

/// Scores the request's methods and records the run. What the session has measured before is not
/// measured again, so a stopped run resumes when it is asked again.
EvaluationRunPtr evaluate(Workbench& workbench, const EvaluationRequest& request,
                          const Progress& progress);

/// Throws the InputErrors that need no model and no questions, so that a caller can meet them
/// before it starts on a probe run or a sweep for the request.
void checkSettings(const EvaluationRequest& request, const Progress& progress);

/// Throws InputError if the request has added concepts and compares methods, or takes its setting
/// from a sweep (`swept`). Both are about one concept.
void requireOneConcept(const EvaluationRequest& request, bool swept);

/// Stores the user's verdicts on one of the run's answers, and returns the run as it then is. They
/// hold wherever the session has that answer to that question. Empty ones restore the judge's.
EvaluationRunPtr overrule(Workbench& workbench, const EvaluationRun& run, Method method,
                          std::size_t question, const Overruling& overruling);

} // namespace headway
