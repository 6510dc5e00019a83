#include "core/model/families/config.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <map>

namespace headway {

Config::Config(Json values, std::string modelName)
    : m_values(std::move(values)), m_modelName(std::move(modelName)) {}

bool Config::has(const std::string& key) const {
    return m_values.contains(key) && !m_values[key].is_null();
}

bool Config::isNull(const std::string& key) const {
    return m_values.contains(key) && m_values[key].is_null();
}

int Config::size(const std::string& key, int fallback) const {
    // Far above any real model, and low enough that products of two sizes fit 64 bits. Those of
    // the layers, the heads and a head's width must fit an int.
    const bool ofGrid =
        key.find("layer") != std::string::npos || key.find("head") != std::string::npos;
    const std::int64_t limit = ofGrid ? 1 << 14 : 1 << 24;
    if (!has(key) && fallback > 0) {
        return fallback;
    }
    if (!has(key) || !m_values[key].is_number_integer() || m_values[key] < 1 ||
        m_values[key] > limit) {
        reject(key, concat("a positive whole number of at most ", limit));
    }
    return m_values[key];
}

double Config::number(const std::string& key, double fallback) const {
    if (has(key) && !m_values[key].is_number()) {
        reject(key, "a number");
    }
    return has(key) ? m_values[key].get<double>() : fallback;
}

double Config::positive(const std::string& key, double fallback) const {
    const double value = number(key, fallback);
    if (value <= 0) {
        reject(key, "above 0");
    }
    return value;
}

std::vector<double> Config::positives(const std::string& key, int count) const {
    const Json list = has(key) ? m_values[key] : Json();
    const auto fits = [](const Json& item) { return item.is_number() && item > 0; };
    if (!list.is_array() || std::ssize(list) != count ||
        !std::all_of(list.begin(), list.end(), fits)) {
        reject(key, concat("a list of ", count, " numbers above 0"));
    }
    return list.get<std::vector<double>>();
}

std::vector<std::string> Config::texts(const std::string& key, int count) const {
    if (!has(key)) {
        return {};
    }
    const Json& list = m_values[key];
    const auto fits = [](const Json& item) { return item.is_string(); };
    if (!list.is_array() || std::ssize(list) != count ||
        !std::all_of(list.begin(), list.end(), fits)) {
        reject(key, concat("a list of ", count, " texts"));
    }
    return list.get<std::vector<std::string>>();
}

double Config::share(const std::string& key, double fallback) const {
    const double value = number(key, fallback);
    if (value < 0 || value >= 1) {
        reject(key, "at least 0 and below 1");
    }
    return value;
}

int Config::index(const std::string& key, int fallback) const {
    if (!has(key)) {
        return fallback;
    }
    return m_values[key] == 0 ? 0 : size(key);
}

bool Config::flag(const std::string& key, bool fallback) const {
    if (has(key) && !m_values[key].is_boolean()) {
        reject(key, "true or false");
    }
    return has(key) ? m_values[key].get<bool>() : fallback;
}

std::string Config::text(const std::string& key, const std::string& fallback) const {
    if (has(key) && !m_values[key].is_string()) {
        reject(key, "a text");
    }
    return has(key) ? m_values[key].get<std::string>() : fallback;
}

Activation Config::activation(const std::string& key, const std::string& fallback) const {
    static const std::map<std::string, Activation> known{
        {"gelu_new", Activation::GeluTanh},  {"gelu_pytorch_tanh", Activation::GeluTanh},
        {"gelu_fast", Activation::GeluTanh}, {"gelu", Activation::Gelu},
        {"relu", Activation::Relu},          {"silu", Activation::Silu},
        {"swish", Activation::Silu},
    };
    const std::string name = text(key, fallback);
    if (!known.contains(name)) {
        refuse(concat(key, " \"", name, "\""));
    }
    return known.at(name);
}

Config Config::section(const std::string& key) const {
    if (has(key) && !m_values[key].is_object()) {
        reject(key, "an object");
    }
    return {has(key) ? m_values[key] : Json::object(), m_modelName};
}

void Config::refuseIfSet(const std::string& key) const {
    if (has(key) && !m_values[key].empty() && m_values[key] != false) {
        refuse(key);
    }
}

void Config::refuse(const std::string& feature) const {
    throw InputError(concat(m_modelName, " uses ", feature, ", which Headway does not implement."),
                     "Choose a model without it.");
}

void Config::reject(const std::string& key, const std::string& expected) const {
    throw InputError(
        concat("In the config.json of ", m_modelName, ", \"", key, "\" must be ", expected, "."),
        "Correct the file, or save the model again with transformers.");
}

} // namespace headway
