// Qt is not built for ThreadSanitizer, which therefore cannot see that a queued call is posted
// before it runs. Here posting holds a mutex that it can see, and that each delivery passes.

#include "tests/support/suite.h"

#include <QCoreApplication>

#include <mutex>

namespace {

std::mutex posting;

class Application : public QCoreApplication {
public:
    using QCoreApplication::QCoreApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        { const std::scoped_lock posted(posting); }
        return QCoreApplication::notify(receiver, event);
    }
};

} // namespace

// The linker's --wrap sends calls of QMetaObject::invokeMethodImpl to the second of these.
bool invokeInQt(QObject* receiver, void* call, Qt::ConnectionType type,
                void* result) asm("__real_" HEADWAY_INVOKE_METHOD);
bool invokeVisibly(QObject* receiver, void* call, Qt::ConnectionType type,
                   void* result) asm("__wrap_" HEADWAY_INVOKE_METHOD);

bool invokeVisibly(QObject* receiver, void* call, Qt::ConnectionType type, void* result) {
    const std::scoped_lock lock(posting);
    return invokeInQt(receiver, call, type, result);
}

/// Qt's own use of memory would be seen, and its locks not.
const char* suppressions() asm("__tsan_default_suppressions");
const char* suppressions() {
    return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Test.so\n";
}

int main(int argc, char** argv) {
    const Application application(argc, argv);
    return headway::test::runSuites(argc, argv);
}
