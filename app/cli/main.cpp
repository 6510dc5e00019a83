#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "sessions/failure.h"

#include <iostream>

int main(int argc, char** argv) {
    using namespace headway;
    try {
        const cli::Invocation invocation = cli::parseArguments(argc, argv);
        if (invocation.command == nullptr) {
            return invocation.exitStatus;
        }
        // The context ends first, and takes its progress line off the terminal.
        const cli::Report report = [&] {
            cli::Context context(invocation.options);
            return invocation.command(context);
        }();
        std::cout << (invocation.options.json ? dumpJson(report.json) + "\n"
                                              : cli::printable(report.text));
        if (!std::cout.flush()) {
            std::cerr << "Error: Standard output cannot be written.\n";
            return 1;
        }
        return 0;
    } catch (...) {
        const Failure failure = currentFailure();
        if (failure.kind == Failure::Kind::Cancelled) {
            std::cerr << "Interrupted.\n";
            return 130;
        }
        std::cerr << cli::printable("Error: " + failure.cause + "\n" + failure.remedy + "\n");
        return failure.kind == Failure::Kind::BadInput ? 2 : 1;
    }
}
