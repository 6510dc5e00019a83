// headway-bench-save-as SESSION COPY does the job of the window's Save As, for faults.py.

#include "sessions/failure.h"
#include "sessions/workbench.h"

#include <iostream>

int main(int argc, char** argv) {
    using namespace headway;
    if (argc != 3) {
        std::cerr << "Usage: headway-bench-save-as SESSION COPY\n";
        return 2;
    }
    try {
        Workbench workbench;
        workbench.open(argv[1], IfMissing::Refuse);
        workbench.saveAs(argv[2]);
        return 0;
    } catch (...) {
        const Failure failure = currentFailure();
        std::cerr << "Error: " << failure.cause << '\n' << failure.remedy << '\n';
        return 1;
    }
}
