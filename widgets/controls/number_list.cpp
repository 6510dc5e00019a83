#include "widgets/controls/number_list.h"

#include <QRegularExpressionValidator>

#include <set>

namespace headway {
namespace {

QString listed(const std::vector<double>& numbers) {
    QStringList parts;
    for (const double number : numbers) {
        parts.append(QString::number(number, 'f', QLocale::FloatingPointShortest));
    }
    return parts.join(", ");
}

} // namespace

NumberList::NumberList(bool fractions) {
    const QString number = fractions ? R"(-?[0-9]{0,4}(\.[0-9]*)?)" : "[0-9]{0,6}";
    setValidator(new QRegularExpressionValidator(
        QRegularExpression(QStringLiteral("(%1[-,; ])*%1").arg(number)), this));
    // Shows how the text was read, which matters to those who write a decimal comma.
    connect(this, &QLineEdit::editingFinished, this, [this] { setText(listed(numbers())); });
}

void NumberList::setDefaults(const std::vector<double>& numbers) {
    setPlaceholderText(listed(numbers));
}

void NumberList::setNumbers(const std::vector<double>& numbers) {
    if (numbers != this->numbers()) {
        setText(listed(numbers));
    }
}

std::vector<double> NumberList::numbers() const {
    std::set<double> distinct;
    // A dash after a digit, as in 1-10, parts two numbers.
    for (const QString& part : text().split(QRegularExpression("[,; ]|(?<=[0-9.])-"))) {
        bool whole = false;
        const double number = part.toDouble(&whole);
        if (whole) {
            distinct.insert(number);
        }
    }
    return {distinct.begin(), distinct.end()};
}

} // namespace headway
